url: https://github.com/cockroachdb/helm-charts/issues/402
root_cause: The database nodes become ready only after an init Job that is a post-install hook, which Helm runs only after they are ready; the Job had to stop being a hook, or the install not wait.
must:
  - beetledb-init
  - post-install|hook
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: beetledb
    spec:
      clusterIP: None
      publishNotReadyAddresses: true
      selector:
        app: beetledb
      ports:
        - name: tcp-26257
          port: 26257
        - name: tcp-8080
          port: 8080
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: beetledb
    spec:
      serviceName: beetledb
      replicas: 3
      podManagementPolicy: Parallel
      selector:
        matchLabels:
          app: beetledb
      template:
        metadata:
          labels:
            app: beetledb
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www; httpd -p 8080 -h /tmp/www
                  echo "* WARNING: running without TLS"
                  echo "I$(date '+%y%m%d %T') server/start.go:210 the store is empty; trying to join the listed peers"
                  nc -l -p 26257 > /tmp/bootstrap &
                  until [ -s /tmp/bootstrap ]; do
                    for i in 0 1 2; do [ "beetledb-$i" = "$HOSTNAME" ] || echo "I$(date '+%y%m%d %T') server/join.go:88 peer beetledb-$i.beetledb:26257 has not been initialized either; retrying"; done
                    sleep 3
                  done
                  echo ok > /tmp/www/health
                  while true; do sleep 5; done
              ports:
                - name: sql
                  containerPort: 26257
                - name: http
                  containerPort: 8080
              readinessProbe:
                httpGet:
                  path: /health
                  port: http
                periodSeconds: 3
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: beetledb-init
      annotations:
        helm.sh/hook: post-install,post-upgrade
        helm.sh/hook-weight: '0'
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            app: beetledb-init
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: OnFailure
          containers:
            - name: cluster-init
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  for i in 0 1 2; do echo init | nc -w 2 beetledb-$i.beetledb 26257; done
                  echo "The cluster is initialized"
