apiVersion: apps/v1
kind: Deployment
metadata:
  name: seasoned-serve
  labels: {app.kubernetes.io/name: seasoned}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: seasoned, app.kubernetes.io/component: serve}
  template:
    metadata:
      labels: {app.kubernetes.io/name: seasoned, app.kubernetes.io/component: serve}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8080"}
    spec:
      containers:
        - name: seasoned
          args: [serve]
          ports: [{name: http, containerPort: 8080}]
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
---
apiVersion: v1
kind: Service
metadata:
  name: seasoned-serve
spec:
  selector: {app.kubernetes.io/name: seasoned, app.kubernetes.io/component: serve}
  ports: [{name: http, port: 80, targetPort: http}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: seasoned-serve
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: seasoned, app.kubernetes.io/component: serve}
