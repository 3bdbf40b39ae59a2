url: https://github.com/helm/charts/pull/8678
root_cause: The init container lacks the APIGATE_DATABASE variable that the main container has, so it waits for the default SQL database on localhost; the variable had to be set there too.
must:
  - wait-for-db
  - APIGATE_DATABASE
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: apigate-ring
    spec:
      selector:
        app: apigate-ring
      ports:
        - name: main
          port: 9042
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: apigate-ring
    spec:
      serviceName: apigate-ring
      selector:
        matchLabels:
          app: apigate-ring
      template:
        metadata:
          labels:
            app: apigate-ring
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO Client port 9042 is open"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 9042 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9042
              readinessProbe:
                tcpSocket:
                  port: 9042
                periodSeconds: 3
  - apiVersion: v1
    kind: Service
    metadata:
      name: apigate
    spec:
      selector:
        app: apigate
      ports:
        - name: main
          port: 8000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: apigate
    spec:
      selector:
        matchLabels:
          app: apigate
      template:
        metadata:
          labels:
            app: apigate
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[notice] the proxy is up"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8000 -h /tmp/www
              env:
                - name: APIGATE_DATABASE
                  value: ring
                - name: APIGATE_RING_HOSTS
                  value: apigate-ring
                - name: APIGATE_LOG
                  value: /dev/stderr
              ports:
                - name: main
                  containerPort: 8000
              readinessProbe:
                tcpSocket:
                  port: 8000
                periodSeconds: 3
          initContainers:
            - name: wait-for-db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  kind=${APIGATE_DATABASE:-sql}
                  if [ "$kind" = ring ]; then host=$APIGATE_RING_HOSTS; port=9042; else host=${APIGATE_SQL_HOST:-127.0.0.1}; port=5432; fi
                  until nc -w 2 "$host" $port </dev/null 2>/dev/null; do
                    echo "Error: [$kind error] the server version could not be read: connection refused"
                    echo "  Add --verbose to see more"; echo "the db is not usable yet"; sleep 2
                  done
              env:
                - name: APIGATE_RING_HOSTS
                  value: apigate-ring
                - name: APIGATE_LOG
                  value: /dev/stderr
