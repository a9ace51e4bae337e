# Servers that each host many matches. docs/fleet.md says what to create first.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: foliot
spec:
  # There is no `replicas`: autoscaler.yaml decides, and applying this file again must not undo it.
  scheduling: Packed
  # An update never removes an Allocated server. Agones gives it this label instead, and the server
  # then takes no new matches and stops when its last one is over.
  allocationOverflow:
    labels: {foliot-retiring: "true"}
  template:
    metadata:
      labels: {foliot-retiring: "false"}
    spec:
      eviction:
        safe: Always   # It drains on SIGTERM, so nodes may be upgraded and scaled down.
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
          terminationGracePeriodSeconds: 600   # Longer than --drain.
          enableServiceLinks: false   # A Service named foliot would set FOLIOT_PORT.
          # Kubernetes does not usually apply fsGroup to a ReadWriteMany volume, so this makes the
          # server's folder and gives it to the image's user.
          initContainers:
            - name: make-folder
              image: foliot:2.0.0
              command:
                - sh
                - -c
                - mkdir -p "/volume/servers/$POD" && chown 10001:10001 "/volume/servers/$POD"
              env:
                - name: POD
                  valueFrom: {fieldRef: {fieldPath: metadata.name}}
              securityContext:
                runAsUser: 0
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL], add: [CHOWN, DAC_OVERRIDE]}
              volumeMounts:
                - {name: recordings, mountPath: /volume}
          containers:
            - name: foliot
              image: foliot:2.0.0
              args:
                - serve
                - arena
                - --create-rooms
                - --max-rooms=200
                - --max-players=8
                - --history=256K   # For `main`, where no match is played.
                - --drain=590s
              env:
                - name: FOLIOT_TICKET_KEY
                  valueFrom: {secretKeyRef: {name: foliot, key: ticket-key}}
                - name: FOLIOT_OPERATOR_TOKEN
                  valueFrom: {secretKeyRef: {name: foliot, key: operator-token}}
                - name: POD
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
                - {name: recordings, mountPath: /recordings, subPathExpr: servers/$(POD)}
          volumes:
            - name: recordings
              persistentVolumeClaim: {claimName: foliot-recordings}
