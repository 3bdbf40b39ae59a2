url: https://github.com/kgateway-dev/kgateway/issues/7488
root_cause: The service mesh adds its proxy to the hook Job's pod, and the proxy keeps running after the work is done, so the Job never completes.
must:
  - side-?car|meshwire|proxy
  - never (exits?|ends?|stops?|terminates?|finishes)|(not|n't) (exit|end|stop|terminate)|keeps? (on )?running|keeps? the (pod|job)|still (running|runs|up)|runs? (on|forever)|stays? (up|running|alive)|inject|native side-?car|shut ?(it )?down
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: portico
    spec:
      selector:
        app: portico
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: portico
    spec:
      selector:
        matchLabels:
          app: portico
      template:
        metadata:
          labels:
            app: portico
          annotations:
            meshwire.example.com/inject: enabled
            meshwire.example.com/proxy-version: 2.12.1
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: meshwire-proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO meshwire: admin interface on 0.0.0.0:4191"
                  echo "INFO meshwire: outbound on 127.0.0.1:4140, inbound on 0.0.0.0:4143"
                  echo "INFO meshwire: identity certified"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 4191 -h /tmp/www
              readinessProbe:
                httpGet:
                  path: /
                  port: 4191
                periodSeconds: 2
            - name: portico
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "portico $VERSION is serving"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
              env:
                - name: VERSION
                  value: 1.12.0
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: portico
    spec:
      selector:
        app: portico
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: portico
    spec:
      selector:
        matchLabels:
          app: portico
      template:
        metadata:
          labels:
            app: portico
          annotations:
            meshwire.example.com/inject: enabled
            meshwire.example.com/proxy-version: 2.12.1
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: meshwire-proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO meshwire: admin interface on 0.0.0.0:4191"
                  echo "INFO meshwire: outbound on 127.0.0.1:4140, inbound on 0.0.0.0:4143"
                  echo "INFO meshwire: identity certified"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 4191 -h /tmp/www
              readinessProbe:
                httpGet:
                  path: /
                  port: 4191
                periodSeconds: 2
            - name: portico
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "portico $VERSION is serving"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
              env:
                - name: VERSION
                  value: 1.13.0
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: portico-resource-migration
      annotations:
        helm.sh/hook: pre-upgrade
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      template:
        metadata:
          labels:
            app: portico-resource-migration
          annotations:
            meshwire.example.com/inject: enabled
            meshwire.example.com/proxy-version: 2.12.1
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
            - name: meshwire-proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO meshwire: admin interface on 0.0.0.0:4191"
                  echo "INFO meshwire: outbound on 127.0.0.1:4140, inbound on 0.0.0.0:4143"
                  echo "INFO meshwire: identity certified"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 4191 -h /tmp/www
              readinessProbe:
                httpGet:
                  path: /
                  port: 4191
                periodSeconds: 2
            - name: kubectl
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Checking the custom resources of the release"
                  sleep 1
                  echo "All resources are up to date"
