# Replays every recording on the volume, in eight shards. It fails if any recording does.
apiVersion: batch/v1
kind: Job
metadata:
  name: foliot-replay
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  backoffLimitPerIndex: 0   # A replay fails the same way each time, and the other shards go on.
  template:
    spec:
      restartPolicy: Never
      enableServiceLinks: false
      containers:
        - name: replay
          image: foliot:1.0.0
          # Kubernetes counts from 0 and --shard from 1. Its 8 must match `completions`.
          command:
            - sh
            - -c
            - exec foliot replay /recordings --shard "$((JOB_COMPLETION_INDEX + 1))/8" --threads 2
          resources:
            requests: {cpu: "2", memory: 1Gi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: recordings, mountPath: /recordings, readOnly: true}
      volumes:
        - name: recordings
          persistentVolumeClaim: {claimName: foliot-recordings}
