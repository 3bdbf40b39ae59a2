url: https://github.com/dagster-io/dagster/issues/3827
root_cause: The init container runs the database check without a user name, so the check makes no attempt although the database is up; the -U option had to be added.
must:
  - check-db-ready|db_isready
  - -U\b|user ?name|\buser\b
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: pipeworks-db
    spec:
      selector:
        app: pipeworks-db
      ports:
        - name: tcp-5432
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: pipeworks-db
    spec:
      serviceName: pipeworks-db
      selector:
        matchLabels:
          app: pipeworks-db
      template:
        metadata:
          labels:
            app: pipeworks-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "LOG:  the database now accepts connections on port 5432"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 5432 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 3
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: pipeworks-tools
    data:
      db_isready: |
        #!/bin/sh
        while getopts h:p:U: o; do case $o in h) h=$OPTARG ;; p) p=$OPTARG ;; U) u=$OPTARG ;; esac; done
        [ -n "$u" ] || whoami >/dev/null 2>&1 || { echo "$h:$p - not attempted"; exit 3; }
        nc -w 2 "$h" "$p" </dev/null || { echo "$h:$p - no answer"; exit 2; }
        echo "$h:$p - up"
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: pipeworks-daemon
    spec:
      selector:
        matchLabels:
          app: pipeworks-daemon
      template:
        metadata:
          labels:
            app: pipeworks-daemon
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: check-db-ready
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until /tools/db_isready -h pipeworks-db -p 5432; do echo "the database is not ready yet"; sleep 2; done
              volumeMounts:
                - name: tools
                  mountPath: /tools
          securityContext:
            runAsUser: 1234
          volumes:
            - name: tools
              configMap:
                name: pipeworks-tools
                defaultMode: 493
          containers:
            - name: daemon
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "daemon started"
                  while true; do sleep 5; done
