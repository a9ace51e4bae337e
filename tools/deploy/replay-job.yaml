# Replays every recording on the volume, in eight shards. It fails if any recording does.
# A Job cannot be run again, so each `kubectl create -f` makes one with a new name.
apiVersion: batch/v1
kind: Job
metadata:
  generateName: foliot-replay-
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  backoffLimitPerIndex: 0   # A replay fails the same way each time, and the other shards go on.
  ttlSecondsAfterFinished: 604800   # A week to read its logs.
  template:
    spec:
      restartPolicy: Never
      enableServiceLinks: false
      containers:
        - name: replay
          image: foliot:2.0.0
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
            # Not the top of the volume, where only root may read lost+found.
            - {name: recordings, mountPath: /recordings, subPath: servers, readOnly: true}
      volumes:
        - name: recordings
          persistentVolumeClaim: {claimName: foliot-recordings}
