url: https://github.com/helm/helm/issues/3818
root_cause: The upgrade names an image tag that cannot be pulled, so the new pod never starts and the old one stays.
must:
  - ledger-api:2\.4\.O
  - pull
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: ledger-api
    spec:
      selector:
        app: ledger-api
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ledger-api
    spec:
      selector:
        matchLabels:
          app: ledger-api
      template:
        metadata:
          labels:
            app: ledger-api
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: api
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "listening on :8080"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: ledger-web
    spec:
      selector:
        app: ledger-web
      ports:
        - name: main
          port: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ledger-web
    spec:
      selector:
        matchLabels:
          app: ledger-web
      template:
        metadata:
          labels:
            app: ledger-web
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "listening on :3000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 3000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3000
              readinessProbe:
                tcpSocket:
                  port: 3000
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: ledger-api
    spec:
      selector:
        app: ledger-api
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ledger-api
    spec:
      selector:
        matchLabels:
          app: ledger-api
      template:
        metadata:
          labels:
            app: ledger-api
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: api
              image: 127.0.0.1:1/ledger-api:2.4.O
              command:
                - sh
                - -c
                - |
                  echo "listening on :8080"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: ledger-web
    spec:
      selector:
        app: ledger-web
      ports:
        - name: main
          port: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ledger-web
    spec:
      selector:
        matchLabels:
          app: ledger-web
      template:
        metadata:
          labels:
            app: ledger-web
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "listening on :3000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 3000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3000
              readinessProbe:
                tcpSocket:
                  port: 3000
                periodSeconds: 2
