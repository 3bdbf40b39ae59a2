url: https://github.com/zebernst/homelab/pull/1075
root_cause: The pod mounts a scripts ConfigMap that the chart does not create, because its entry in the values was not enabled.
must:
  - gazetteer-scripts
  - not found|n[o']t (be )?found|n[o']t exist|non-?existent|missing|absent|no such|lacks?|never (created|rendered)|n[o']t (been )?(create|render|define|present|there|in )|\bno config ?map|nothing creates|\bcreate\b
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: gazetteer
    spec:
      selector:
        app: gazetteer
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: gazetteer
    spec:
      selector:
        matchLabels:
          app: gazetteer
      template:
        metadata:
          labels:
            app: gazetteer
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: scripts
              configMap:
                name: gazetteer-scripts
            - name: work
              emptyDir: {}
          containers:
            - name: app
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8080
                periodSeconds: 2
              volumeMounts:
                - name: scripts
                  mountPath: /scripts/refresh-areas.sh
                  subPath: refresh-areas.sh
                - name: work
                  mountPath: /work
