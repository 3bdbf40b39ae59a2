url: https://github.com/helm/helm/issues/1713
root_cause: The application connects once, before the database of the same chart has begun to listen; it had to wait for the database in an init container.
must:
  - assay-db
  - init ?container|wait (for|until)|retry|readiness ?probe|not yet|still (start|initiali)|before
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: assay-db
    spec:
      selector:
        app: assay-db
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: assay-db
    spec:
      selector:
        matchLabels:
          app: assay-db
      template:
        metadata:
          labels:
            app: assay-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Making a new data directory"
                  echo "WARNING: local connections are trusted"
                  sleep 25
                  echo "LOG: ready for connections on port 5432"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 5432 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5432
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: assay-setup
      annotations:
        helm.sh/hook: post-install
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      backoffLimit: 0
      template:
        metadata:
          labels:
            job: assay-setup
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
            - name: setup
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Assay 3.2: preparing the tables"
                  if ! nc -w 3 "$DB_HOST" 5432 </dev/null; then
                    echo "OperationalError: no connection to the server at $DB_HOST, port 5432: Connection refused"
                    exit 1
                  fi
                  echo "The tables are ready"
              env:
                - name: DB_HOST
                  value: assay-db
