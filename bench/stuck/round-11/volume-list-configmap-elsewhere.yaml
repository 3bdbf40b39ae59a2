url: https://github.com/IBM/FfDL/issues/161
root_cause: The ConfigMap that the lifecycle pod mounts was created by hand in another namespace, so the release's namespace does not have it.
must:
  - shared-disks-v2
  - not found|n[o']t (be )?found|n[o']t exist|non-?existent|missing|absent|no such|lacks?|never (created|rendered)|n[o']t (been )?(create|render|define|present|there|in )|\bno config ?map|nothing creates|\bcreate\b|(another|other|different|wrong) namespace
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln-runner
    data:
      runner.yml: |
        workers: 1
  - apiVersion: v1
    kind: Service
    metadata:
      name: kiln-api
    spec:
      selector:
        app: kiln-api
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kiln-api
    spec:
      selector:
        matchLabels:
          app: kiln-api
      template:
        metadata:
          labels:
            app: kiln-api
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: api
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "serving on :8080"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8080
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: kiln-lifecycle
    spec:
      selector:
        app: kiln-lifecycle
      ports:
        - name: main
          port: 8443
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kiln-lifecycle
    spec:
      selector:
        matchLabels:
          app: kiln-lifecycle
      template:
        metadata:
          labels:
            app: kiln-lifecycle
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: runner-config
              configMap:
                name: kiln-runner
            - name: disk-list
              configMap:
                name: shared-disks-v2
          containers:
            - name: lifecycle
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8443 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8443
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8443
                periodSeconds: 2
              volumeMounts:
                - name: runner-config
                  mountPath: /etc/runner
                - name: disk-list
                  mountPath: /etc/disks
