url: https://github.com/ansible/awx-operator/issues/558
root_cause: The summed CPU requests of the application pod fit on no node; the requests had to be lowered or the nodes enlarged.
must:
  - cpu
  - request|insufficient
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: playdeck-db
    spec:
      selector:
        app: playdeck-db
      ports:
        - name: tcp-5432
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: playdeck-db
    spec:
      serviceName: playdeck-db
      selector:
        matchLabels:
          app: playdeck-db
      template:
        metadata:
          labels:
            app: playdeck-db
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
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: playdeck
    spec:
      selector:
        matchLabels:
          app: playdeck
      template:
        metadata:
          labels:
            app: playdeck
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: cache
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "cache started"
                  while true; do sleep 5; done
              resources:
                requests:
                  cpu: 10m
                  memory: 8Mi
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "web started"
                  while true; do sleep 5; done
              resources:
                requests:
                  cpu: '64'
                  memory: 8Mi
            - name: task
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "task started"
                  while true; do sleep 5; done
              resources:
                requests:
                  cpu: '32'
                  memory: 8Mi
            - name: runner
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "runner started"
                  while true; do sleep 5; done
              resources:
                requests:
                  cpu: '32'
                  memory: 8Mi
