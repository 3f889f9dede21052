# What the job and both deployments share.
apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # Or a Service's name could set SEASONED_PORT.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: seasoned
          image: seasoned
          envFrom:
            - configMapRef: {name: seasoned}
            - secretRef: {name: seasoned}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources:
            requests: {cpu: 500m, memory: 600Mi}
            limits: {memory: 1Gi}
          volumeMounts:
            - {name: roster, mountPath: /etc/seasoned, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: roster, configMap: {name: seasoned-roster}}
        - {name: tmp, emptyDir: {}}
