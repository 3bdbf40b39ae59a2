url: https://github.com/grafana-community/helm-charts/issues/126
root_cause: The init container that collects data sources gets METHOD=WATCH and so never exits; it had to run with LIST.
must:
  - init-sources
  - METHOD|\bWATCH\b|never (exits|ends|finishes)|does not (exit|end|finish)|keeps running
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: plotdeck
    spec:
      selector:
        app: plotdeck
      ports:
        - name: main
          port: 80
          targetPort: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: plotdeck
    spec:
      selector:
        matchLabels:
          app: plotdeck
      template:
        metadata:
          labels:
            app: plotdeck
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: sources
              emptyDir: {}
          initContainers:
            - name: init-sources
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  say() { echo "{\"time\": \"$(date -Iseconds)\", \"level\": \"$1\", \"msg\": \"$2\"}"; }
                  say INFO "the collector starts"
                  say WARNING "no folder annotation is given, using the default"
                  say INFO "in-cluster settings loaded"
                  echo "apiVersion: 1" > "$FOLDER/sources.yaml"
                  say INFO "wrote $FOLDER/sources.yaml"
                  [ "$METHOD" = LIST ] && exit 0
                  while true; do sleep 60; done
              env:
                - name: METHOD
                  value: WATCH
                - name: LABEL
                  value: plotdeck_source
                - name: FOLDER
                  value: /etc/plotdeck/sources
                - name: RESOURCE
                  value: both
              volumeMounts:
                - name: sources
                  mountPath: /etc/plotdeck/sources
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "lvl=info msg=listening address=:3000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 3000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3000
              readinessProbe:
                tcpSocket:
                  port: 3000
                periodSeconds: 2
              volumeMounts:
                - name: sources
                  mountPath: /etc/plotdeck/sources
