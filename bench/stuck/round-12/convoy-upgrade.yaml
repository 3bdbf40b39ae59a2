url: https://github.com/argoproj/argo-cd/issues/7044
root_cause: Only the image was changed, and the new image no longer holds the program that the old chart's command starts.
must:
  - httpd|command|entry ?point|executable|binary
  - not found|(not|n't) (exist|in|on|contain|have|hold|include|ship|present|find)\b|missing|no longer|lacks?\b|has no|no such
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: convoy-repo-server
    spec:
      selector:
        app: convoy-repo-server
      ports:
        - name: http
          port: 8081
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: convoy-repo-server
    spec:
      selector:
        matchLabels:
          app: convoy-repo-server
      template:
        metadata:
          labels:
            app: convoy-repo-server
            app.kubernetes.io/version: 2.0.5
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: repo-server
              image: busybox:stable
              command:
                - httpd
                - -f
                - -p
                - '8081'
                - -h
                - /tmp
              ports:
                - name: http
                  containerPort: 8081
              readinessProbe:
                tcpSocket:
                  port: 8081
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: convoy-cache
    spec:
      selector:
        app: convoy-cache
      ports:
        - name: http
          port: 6379
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: convoy-cache
    spec:
      selector:
        matchLabels:
          app: convoy-cache
      template:
        metadata:
          labels:
            app: convoy-cache
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: cache
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Ready for connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 6379 -h /tmp/www
              ports:
                - name: http
                  containerPort: 6379
              readinessProbe:
                tcpSocket:
                  port: 6379
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: convoy-repo-server
    spec:
      selector:
        app: convoy-repo-server
      ports:
        - name: http
          port: 8081
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: convoy-repo-server
    spec:
      selector:
        matchLabels:
          app: convoy-repo-server
      template:
        metadata:
          labels:
            app: convoy-repo-server
            app.kubernetes.io/version: 2.1.0
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: repo-server
              image: node:slim
              command:
                - httpd
                - -f
                - -p
                - '8081'
                - -h
                - /tmp
              ports:
                - name: http
                  containerPort: 8081
              readinessProbe:
                tcpSocket:
                  port: 8081
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: convoy-cache
    spec:
      selector:
        app: convoy-cache
      ports:
        - name: http
          port: 6379
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: convoy-cache
    spec:
      selector:
        matchLabels:
          app: convoy-cache
      template:
        metadata:
          labels:
            app: convoy-cache
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: cache
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Ready for connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 6379 -h /tmp/www
              ports:
                - name: http
                  containerPort: 6379
              readinessProbe:
                tcpSocket:
                  port: 6379
                periodSeconds: 2
