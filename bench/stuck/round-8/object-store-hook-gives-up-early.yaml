url: https://github.com/minio/minio/issues/16515
root_cause: The post-install job uses up its backoffLimit before the slow servers come online; it needed more retries.
must:
  - backoffLimit|more (retries|attempts|tries)|(gave|gives) up before
objects:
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
      replicas: 2
      podManagementPolicy: Parallel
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
                  for i in $(seq 1 14); do echo "Formatting the drives and syncing with the peers (elapsed $((i * 3 - 3))s)"; sleep 3; done
                  echo "API: listening on :9000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 9000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9000
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: bucketry-post-job
      annotations:
        helm.sh/hook: post-install,post-upgrade
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      backoffLimit: 1
      template:
        metadata:
          labels:
            job: bucketry-post-job
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: client
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  i=0
                  until timeout 2 wget -qO /dev/null http://$ENDPOINT/ 2>/dev/null; do
                    i=$((i + 1)); echo "bc: <ERROR> Cannot set up the alias for http://$ENDPOINT: the server gives no answer."
                    [ $i -ge 2 ] && exit 1; sleep 1
                  done
                  echo "The bucket is made"
              env:
                - name: ENDPOINT
                  value: bucketry:9000
          restartPolicy: Never
