# A fleet of four-player matches on Agones, with five servers always ready. Put your own image in.
# This file has never been applied to a cluster. See docs/fleets.md.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: instep
spec:
  replicas: 5
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          protocol: UDP
          containerPort: 7420
      health:
        initialDelaySeconds: 5
        periodSeconds: 5
        failureThreshold: 3
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9420"
        spec:
          # A server that is told to stop gives its players up to 45 s to hear of it.
          terminationGracePeriodSeconds: 50
          containers:
            - name: instep
              image: registry.example/instep-server:latest
              args:
                - --agones
                - --players=4
                - --max-players=4
                - --seconds=10min
                - --start-timeout=1min
                - --when-empty=end
                - --seat-hold=1min
                - --no-pause
                - --metrics=0.0.0.0:9420
              resources:
                requests:
                  cpu: 50m
                  memory: 32Mi
                limits:
                  memory: 256Mi
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: instep
spec:
  fleetName: instep
  policy:
    type: Buffer
    buffer:
      bufferSize: 5
      minReplicas: 5
      maxReplicas: 1000
