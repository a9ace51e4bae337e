# Keeps space for 100 more matches, in up to 50 servers.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: foliot
spec:
  fleetName: foliot
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: 100
      minCapacity: 200
      maxCapacity: 10000
