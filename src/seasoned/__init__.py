"""Experience for a mesh of agents. The public Python interface is `seasoned.client`."""
