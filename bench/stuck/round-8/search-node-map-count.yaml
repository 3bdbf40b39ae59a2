url: https://github.com/opensearch-project/helm-charts/issues/235
root_cause: The node's vm.max_map_count is below what the search server's start-up check demands; the sysctl had to be raised.
must:
  - max_map_count
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: seeker
    spec:
      selector:
        app: seeker
      ports:
        - name: main
          port: 9200
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: seeker
    spec:
      serviceName: seeker
      selector:
        matchLabels:
          app: seeker
      template:
        metadata:
          labels:
            app: seeker
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: seeker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  t() { echo "[$(date -u +%FT%T)][$1][$2] [$HOSTNAME] $3"; }
                  t WARN Plugins "the config directory is readable by others"
                  t WARN Gateway "stray indices are not imported automatically"
                  t INFO Node "initialized"; t INFO Transport "bound to 0.0.0.0:9300"
                  t INFO Checks "the address is not loopback, so the start-up checks apply"
                  have=$(cat /proc/sys/vm/max_map_count); need=$((have * 4 + 24))
                  if [ "$have" -lt "$need" ]; then
                    echo "ERROR: 1 start-up check did not pass"
                    echo "[1]: vm.max_map_count is $have, and $need or more is needed"
                    echo "ERROR: Seeker ended abnormally; see /usr/share/seeker/logs/cluster.log"
                    t INFO Node "stopping"; t INFO Node "stopped"; t INFO Node "closed"
                    exit 78
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 9200 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9200
              volumeMounts:
                - name: data
                  mountPath: /data
              readinessProbe:
                tcpSocket:
                  port: 9200
                periodSeconds: 3
          initContainers:
            - name: own-volume
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  chown -R 1000:1000 /data
              volumeMounts:
                - name: data
                  mountPath: /data
          volumes:
            - name: data
              emptyDir: {}
