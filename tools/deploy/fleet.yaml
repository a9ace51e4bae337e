# Servers that each host many matches. docs/fleet.md says what to create first.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: foliot
spec:
  replicas: 1
  scheduling: Packed
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          protocol: TCP   # The default is UDP.
          containerPort: 7777
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      # The server keeps these up to date, but cannot create them. They start as it will report
      # them: `main` is a room, and the capacities follow from --max-rooms and --max-players.
      counters:
        rooms: {count: 1, capacity: 200}
        players: {count: 0, capacity: 1600}
      template:
        spec:
          terminationGracePeriodSeconds: 610   # Longer than --drain.
          enableServiceLinks: false   # A Service named foliot would set FOLIOT_PORT.
          securityContext:
            fsGroup: 10001
          containers:
            - name: foliot
              image: foliot:1.0.0
              args:
                - serve
                - arena
                - --create-rooms
                - --max-rooms=200
                - --max-players=8
                - --history=256K   # For `main`, where no match is played.
                - --drain=10m
              env:
                - name: FOLIOT_TICKET_KEY
                  valueFrom: {secretKeyRef: {name: foliot, key: ticket-key}}
                - name: FOLIOT_OPERATOR_TOKEN
                  valueFrom: {secretKeyRef: {name: foliot, key: operator-token}}
                - name: POD_NAME
                  valueFrom: {fieldRef: {fieldPath: metadata.name}}
              # No limit on CPU: throttling stops every room at once, for whole ticks.
              resources:
                requests: {cpu: "2", memory: 1Gi}
                limits: {memory: 1Gi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              volumeMounts:
                # A folder for each server, so that its disk budget removes only its own files.
                - {name: recordings, mountPath: /recordings, subPathExpr: $(POD_NAME)}
          volumes:
            - name: recordings
              persistentVolumeClaim: {claimName: foliot-recordings}
