apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: seasoned-worker
spec:
  scaleTargetRef: {name: seasoned-worker}
  # Never none: workers also drain the deferred events, which are not lag.
  minReplicaCount: 1
  # No more than a topic has partitions.
  maxReplicaCount: 6
  triggers:
    - type: kafka
      metadata:
        bootstrapServersFromEnv: SEASONED_KAFKA_BOOTSTRAP
        consumerGroup: seasoned
        lagThreshold: "2000"
        offsetResetPolicy: earliest
