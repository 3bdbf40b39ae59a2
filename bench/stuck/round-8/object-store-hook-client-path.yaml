url: https://github.com/minio/minio/issues/16031
root_cause: The post-install job's script calls the client at /usr/bin/bkc, where the image does not have it; the path had to be changed.
must:
  - /usr/bin/bkc
  - not found|no such|missing|does not (exist|have)
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: bucketry-scripts
    data:
      add-user: |
        CLIENT="/usr/bin/bkc --config-dir /etc/bucketry/client"
        echo "Reaching the server at http://$ENDPOINT"
        tries=0
        until $CLIENT alias set local "http://$ENDPOINT"; do
          tries=$((tries + 1))
          echo "Attempts that failed: $tries"
          [ $tries -ge 4 ] && exit 1
          sleep 1
        done
        $CLIENT admin user add local console
  - apiVersion: v1
    kind: Service
    metadata:
      name: bucketry
    spec:
      selector:
        app: bucketry
      ports:
        - name: main
          port: 9000
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: bucketry
    spec:
      serviceName: bucketry
      selector:
        matchLabels:
          app: bucketry
      template:
        metadata:
          labels:
            app: bucketry
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "WARNING: one drive gives no redundancy"
                  echo "API: listening on :9000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 9000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9000
              readinessProbe:
                tcpSocket:
                  port: 9000
                periodSeconds: 3
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: bucketry-make-user
      annotations:
        helm.sh/hook: post-install,post-upgrade
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      template:
        metadata:
          labels:
            job: bucketry-make-user
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: client
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  exec sh /config/add-user
              env:
                - name: ENDPOINT
                  value: bucketry:9000
              volumeMounts:
                - name: scripts
                  mountPath: /config
          restartPolicy: OnFailure
          volumes:
            - name: scripts
              configMap:
                name: bucketry-scripts
