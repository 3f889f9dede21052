apiVersion: batch/v1
kind: Job
metadata:
  name: seasoned-migrate
  labels: {app.kubernetes.io/name: seasoned}
spec:
  # A Job cannot be changed, so it goes away before the next release is applied.
  ttlSecondsAfterFinished: 60
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - {name: seasoned, args: [migrate]}
