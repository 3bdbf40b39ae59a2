url: https://github.com/community-charts/helm-charts/issues/252
root_cause: The namespace accepts only pods whose containers all state their resources, and the chart gives one init container none, so no pod is created.
must:
  - ini-writer|init[- ]?container
  - requests?\b|limits?\b|resources\b|LimitRange
setup:
  - apiVersion: v1
    kind: ResourceQuota
    metadata:
      name: team
    spec:
      hard:
        requests.cpu: '2'
        requests.memory: 4Gi
        limits.cpu: '4'
        limits.memory: 8Gi
objects:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: runledger-auth
    stringData:
      admin-password: 1a8ca40da4280fd2ae594a8c414e9bccccae1728a58923d9
  - apiVersion: v1
    kind: Service
    metadata:
      name: runledger
    spec:
      selector:
        app: runledger
      ports:
        - name: main
          port: 80
          targetPort: 5000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: runledger
    spec:
      selector:
        matchLabels:
          app: runledger
      template:
        metadata:
          labels:
            app: runledger
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: ini-writer
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  printf '[auth]\nadmin_password = %s\n' "$ADMIN_PASSWORD" > /auth/auth.ini
              env:
                - name: ADMIN_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: runledger-auth
                      key: admin-password
              volumeMounts:
                - name: auth
                  mountPath: /auth
          volumes:
            - name: auth
              emptyDir: {}
          containers:
            - name: runledger
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[INFO] serving on 0.0.0.0:5000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 5000 -h /tmp/www
              ports:
                - containerPort: 5000
              readinessProbe:
                tcpSocket:
                  port: 5000
                periodSeconds: 2
              resources:
                requests:
                  cpu: 5m
                  memory: 8Mi
                limits:
                  cpu: 100m
                  memory: 32Mi
              volumeMounts:
                - name: auth
                  mountPath: /auth
