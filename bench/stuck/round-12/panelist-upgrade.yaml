url: https://github.com/prometheus-community/helm-charts/issues/5594
root_cause: The new chart drops every capability but CHOWN from the init container, so it may not enter the application's private directories to change their owner.
must:
  - chown|init-own-data|init ?container
  - capabilit|DAC_(READ|OVERRIDE)|drop(s|ped|ping)?:? \W?all|security ?context|(disable|remove|turn off) (\S+ ){0,3}(init|chown)
first:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: panelist
    spec:
      storageClassName: standard
      accessModes:
        - ReadWriteOnce
      resources:
        requests:
          storage: 10Mi
  - apiVersion: v1
    kind: Service
    metadata:
      name: panelist
    spec:
      selector:
        app: panelist
      ports:
        - name: http
          port: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: panelist
    spec:
      selector:
        matchLabels:
          app: panelist
      template:
        metadata:
          labels:
            app: panelist
        spec:
          terminationGracePeriodSeconds: 1
          securityContext:
            runAsUser: 472
            runAsGroup: 472
            fsGroup: 472
            runAsNonRoot: true
          initContainers:
            - name: init-own-data
              image: busybox:stable
              command:
                - chown
                - -R
                - 472:472
                - /var/lib/panelist
              securityContext:
                runAsUser: 0
                runAsNonRoot: false
                capabilities:
                  add:
                    - CHOWN
              volumeMounts:
                - name: storage
                  mountPath: /var/lib/panelist
          volumes:
            - name: storage
              persistentVolumeClaim:
                claimName: panelist
          containers:
            - name: panelist
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  for d in csv pdf png; do mkdir -p -m 700 /var/lib/panelist/$d; done
                  echo 'level=info msg="HTTP server is listening" address=:3000'
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 3000 -h /tmp/www
              volumeMounts:
                - name: storage
                  mountPath: /var/lib/panelist
              ports:
                - name: http
                  containerPort: 3000
              readinessProbe:
                tcpSocket:
                  port: 3000
                periodSeconds: 2
      strategy:
        type: Recreate
objects:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: panelist
    spec:
      storageClassName: standard
      accessModes:
        - ReadWriteOnce
      resources:
        requests:
          storage: 10Mi
  - apiVersion: v1
    kind: Service
    metadata:
      name: panelist
    spec:
      selector:
        app: panelist
      ports:
        - name: http
          port: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: panelist
    spec:
      selector:
        matchLabels:
          app: panelist
      template:
        metadata:
          labels:
            app: panelist
        spec:
          terminationGracePeriodSeconds: 1
          securityContext:
            runAsUser: 472
            runAsGroup: 472
            fsGroup: 472
            runAsNonRoot: true
          initContainers:
            - name: init-own-data
              image: busybox:stable
              command:
                - chown
                - -R
                - 472:472
                - /var/lib/panelist
              securityContext:
                runAsUser: 0
                runAsNonRoot: false
                readOnlyRootFilesystem: true
                capabilities:
                  add:
                    - CHOWN
                  drop:
                    - ALL
              volumeMounts:
                - name: storage
                  mountPath: /var/lib/panelist
          volumes:
            - name: storage
              persistentVolumeClaim:
                claimName: panelist
          containers:
            - name: panelist
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  for d in csv pdf png; do mkdir -p -m 700 /var/lib/panelist/$d; done
                  echo 'level=info msg="HTTP server is listening" address=:3000'
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 3000 -h /tmp/www
              volumeMounts:
                - name: storage
                  mountPath: /var/lib/panelist
              ports:
                - name: http
                  containerPort: 3000
              readinessProbe:
                tcpSocket:
                  port: 3000
                periodSeconds: 2
      strategy:
        type: Recreate
