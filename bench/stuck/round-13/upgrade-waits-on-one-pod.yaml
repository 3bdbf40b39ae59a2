url: https://github.com/helm/helm/issues/2426
root_cause: One new pod of the upgrade requests more CPU than any node has free, so it stays Pending; adding a node fixed it (from a comment in the thread).
must:
  - \bcpus?\b|\bcores?\b
  - insufficient|not enough|too (much|high|large|little|many)|more .{0,40}than|exceed|(no|any) node (has|with|can)|(does not|doesn.t|cannot|can.t) fit|lower|reduce|add (a |another |more )?node
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: ledgerly-web
    spec:
      selector:
        app: ledgerly-web
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ledgerly-web
    spec:
      selector:
        matchLabels:
          app: ledgerly-web
      template:
        metadata:
          labels:
            app: ledgerly-web
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "ledgerly web $VERSION is listening on :8080"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: VERSION
                  value: 1.16.0
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
              resources:
                requests:
                  cpu: 5m
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ledgerly-worker
    spec:
      selector:
        matchLabels:
          app: ledgerly-worker
      template:
        metadata:
          labels:
            app: ledgerly-worker
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: worker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "ledgerly worker $VERSION is waiting for jobs"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9090 -h /tmp/www
              env:
                - name: VERSION
                  value: 1.16.0
              ports:
                - name: main
                  containerPort: 9090
              readinessProbe:
                tcpSocket:
                  port: 9090
                periodSeconds: 2
              resources:
                requests:
                  cpu: 5m
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: ledgerly-web
    spec:
      selector:
        app: ledgerly-web
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ledgerly-web
    spec:
      selector:
        matchLabels:
          app: ledgerly-web
      template:
        metadata:
          labels:
            app: ledgerly-web
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "ledgerly web $VERSION is listening on :8080"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: VERSION
                  value: 1.17.0
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
              resources:
                requests:
                  cpu: 5m
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ledgerly-worker
    spec:
      selector:
        matchLabels:
          app: ledgerly-worker
      template:
        metadata:
          labels:
            app: ledgerly-worker
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: worker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "ledgerly worker $VERSION is waiting for jobs"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9090 -h /tmp/www
              env:
                - name: VERSION
                  value: 1.17.0
              ports:
                - name: main
                  containerPort: 9090
              readinessProbe:
                tcpSocket:
                  port: 9090
                periodSeconds: 2
              resources:
                requests:
                  cpu: '8'
