from seasoned.cli import main

main()
