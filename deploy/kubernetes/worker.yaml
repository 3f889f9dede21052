apiVersion: apps/v1
kind: Deployment
metadata:
  name: seasoned-worker
  labels: {app.kubernetes.io/name: seasoned}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: seasoned, app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: seasoned, app.kubernetes.io/component: worker}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8081"}
    spec:
      containers:
        - name: seasoned
          args: [worker]
          ports: [{name: http, containerPort: 8081}]
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
