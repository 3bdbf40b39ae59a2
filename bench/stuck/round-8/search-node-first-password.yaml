url: https://github.com/opensearch-project/helm-charts/issues/610
root_cause: The search server needs a first admin password in SEEKER_INITIAL_ADMIN_PASSWORD, which the chart does not set; it had to be added.
must:
  - SEEKER_INITIAL_ADMIN_PASSWORD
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
                  echo "The security module is on"; echo "The sample security setup will run"
                  echo "From release 2.12, the account 'admin' has no built-in password."
                  echo "Put a strong one in the variable SEEKER_INITIAL_ADMIN_PASSWORD; without one, the setup stops."
                  echo "=== Sample security setup ==="; echo "Not meant for production systems"
                  echo "Home: /usr/share/seeker"; echo "Config: /usr/share/seeker/config"; echo "Found version 2.17.1"
                  [ -n "$SEEKER_INITIAL_ADMIN_PASSWORD" ] || { echo "No admin password was given."; exit 1; }
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 9200 -h /tmp/www
              env:
                - name: SEEKER_JAVA_OPTS
                  value: -Xmx512M -Xms512M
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
