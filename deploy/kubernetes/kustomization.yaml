# Needs the Secret `seasoned` with SEASONED_DATABASE_URL, SEASONED_TOKEN and the models' keys,
# and KEDA for scaling.yaml. Postgres and Kafka are yours.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [migrate.yaml, worker.yaml, serve.yaml, scaling.yaml]
images:
  - {name: seasoned, newTag: 0.2.0}
configMapGenerator:
  - name: seasoned
    literals:
      # In full, since KEDA looks it up from a namespace of its own.
      - SEASONED_KAFKA_BOOTSTRAP=kafka.default.svc.cluster.local:9092
      - SEASONED_CONFIG=/etc/seasoned/roster.yaml
  # With no hash in its name, a new roster reaches the pods without a restart.
  - name: seasoned-roster
    files: [roster/roster.yaml]
    options: {disableNameSuffixHash: true}
patches:
  - path: pod.yaml
    target: {labelSelector: app.kubernetes.io/name=seasoned, group: apps}
  - path: pod.yaml
    target: {labelSelector: app.kubernetes.io/name=seasoned, group: batch}
