url: https://github.com/ScientaNL/k8s-proxysql-cluster/issues/60
root_cause: The pod runs under an arbitrary non-root user ID that may not write to the image's root-owned data directory, so the proxy cannot open its database and exits; allowing it any user ID fixed it.
must:
  - permission|not writ(e)?able|unwritable|(cannot|can.t|unable to|not allowed to|may not) write|write access|runAsUser|fsGroup|\buid\b|user id|non-?root|as root|owner|owned by|1000620000
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: relaysql
    spec:
      clusterIP: None
      selector:
        app: relaysql
      ports:
        - name: main
          port: 6033
          targetPort: 6033
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: relaysql
    data:
      relaysql.cnf: |
        datadir="/var/spool"
        interfaces="0.0.0.0:6033"
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: relaysql
    spec:
      replicas: 2
      serviceName: relaysql
      selector:
        matchLabels:
          app: relaysql
      template:
        metadata:
          labels:
            app: relaysql
        spec:
          terminationGracePeriodSeconds: 1
          securityContext:
            runAsUser: 1000620000
          volumes:
            - name: config
              configMap:
                name: relaysql
          containers:
            - name: relaysql
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  . /etc/relaysql/relaysql.cnf; now=`date '+%F %T'`
                  echo "$now [INFO] Settings come from /etc/relaysql/relaysql.cnf"
                  echo "Moving the database file $datadir/relaysql.db aside"
                  echo "$now [INFO] RelaySQL 1.4.14"
                  echo "$now [INFO] Running on `uname -snrm`"
                  echo "RelaySQL cluster module, revision 0.4"
                  if ! touch $datadir/relaysql_stats.db 2>/dev/null; then
                    echo "$now storedb.cpp:45:open(): [ERROR] critical SQLite failure: could not open $datadir/relaysql_stats.db. Stopping."
                    exit 0
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 6033 -h /tmp/www
              ports:
                - name: main
                  containerPort: 6033
              readinessProbe:
                tcpSocket:
                  port: 6033
                periodSeconds: 2
              volumeMounts:
                - name: config
                  mountPath: /etc/relaysql
