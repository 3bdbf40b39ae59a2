url: https://github.com/CENGN/netbox-kubernetes/issues/1
root_cause: The example's storage class reef-block does not exist in this cluster; it had to be replaced with the cluster's own.
must:
  - reef-block
  - not found|not exist|missing|no such|no storage ?class
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: rackbook-sql
    spec:
      selector:
        app: rackbook-sql
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: rackbook-sql
    spec:
      serviceName: rackbook-sql
      volumeClaimTemplates:
        - metadata:
            name: data
          spec:
            storageClassName: reef-block
            accessModes:
              - ReadWriteOnce
            resources:
              requests:
                storage: 1Gi
      selector:
        matchLabels:
          app: rackbook-sql
      template:
        metadata:
          labels:
            app: rackbook-sql
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "LOG: ready"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 5432 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5432
              volumeMounts:
                - name: data
                  mountPath: /data
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 3
  - apiVersion: v1
    kind: Service
    metadata:
      name: rackbook-cache
    spec:
      selector:
        app: rackbook-cache
      ports:
        - name: main
          port: 6379
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: rackbook-cache
    spec:
      serviceName: rackbook-cache
      volumeClaimTemplates:
        - metadata:
            name: data
          spec:
            storageClassName: reef-block
            accessModes:
              - ReadWriteOnce
            resources:
              requests:
                storage: 1Gi
      selector:
        matchLabels:
          app: rackbook-cache
      template:
        metadata:
          labels:
            app: rackbook-cache
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: cache
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "* ready"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 6379 -h /tmp/www
              ports:
                - name: main
                  containerPort: 6379
              volumeMounts:
                - name: data
                  mountPath: /data
              readinessProbe:
                tcpSocket:
                  port: 6379
                periodSeconds: 3
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: rackbook
    spec:
      selector:
        matchLabels:
          app: rackbook
      template:
        metadata:
          labels:
            app: rackbook
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: app
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  i=0
                  until nc -w 1 "$DB_HOST" 5432 </dev/null 2>/dev/null; do
                    echo "The database is not there yet (${i}s of 9s)"; sleep 3; i=$((i + 3))
                    [ $i -ge 9 ] && { echo "The database did not come up in time."; exit 1; }
                  done
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8001 -h /tmp/www
              env:
                - name: DB_HOST
                  value: rackbook-sql
                - name: CACHE_HOST
                  value: rackbook-cache
              ports:
                - name: main
                  containerPort: 8001
              readinessProbe:
                tcpSocket:
                  port: 8001
                periodSeconds: 3
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[notice] workers started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
