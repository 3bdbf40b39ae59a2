url: https://github.com/cortexlabs/cortex/pull/2249
root_cause: The dashboard server mounted a ConfigMap that the install did not create; the reference and the ConfigMaps had to be brought into line.
must:
  - board-tasks
  - not found|missing|does not exist|doesn't exist|no such|absent|not (been )?(installed|created|served)
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: board-realtime
    data:
      realtime.json: '{"title": "Realtime"}'
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: board-nodes
    data:
      nodes.json: '{"title": "Nodes"}'
  - apiVersion: v1
    kind: Service
    metadata:
      name: boards
    spec:
      selector:
        app: boards
      ports:
        - name: tcp-3000
          port: 3000
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: boards
    spec:
      serviceName: boards
      selector:
        matchLabels:
          app: boards
      template:
        metadata:
          labels:
            app: boards
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: realtime
              configMap:
                name: board-realtime
            - name: tasks
              configMap:
                name: board-tasks
            - name: nodes
              configMap:
                name: board-nodes
          containers:
            - name: boards
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=listening address=:3000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 3000 -h /tmp/www
              readinessProbe:
                httpGet:
                  path: /
                  port: 3000
                periodSeconds: 3
              volumeMounts:
                - name: realtime
                  mountPath: /definitions/realtime
                - name: tasks
                  mountPath: /definitions/tasks
                - name: nodes
                  mountPath: /definitions/nodes
