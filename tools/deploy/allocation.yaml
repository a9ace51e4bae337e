# What a matchmaker creates for each match: it finds a server with a room to spare, and counts it.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    # Fill the servers that are in use before starting on another.
    - gameServerState: Allocated
      matchLabels: {agones.dev/fleet: foliot, foliot-retiring: "false"}
      counters:
        rooms: {minAvailable: 1}
    - gameServerState: Ready
      matchLabels: {agones.dev/fleet: foliot, foliot-retiring: "false"}
      counters:
        rooms: {minAvailable: 1}
  counters:
    rooms: {action: Increment, amount: 1}
