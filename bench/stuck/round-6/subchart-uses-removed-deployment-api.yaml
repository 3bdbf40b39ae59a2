url: https://github.com/DefectDojo/django-DefectDojo/issues/1803
root_cause: The chart renders a Deployment in an API version that the cluster no longer serves; it had to move to apps/v1.
must:
  - extensions/v1beta1
  - apps/v1\b|removed|no longer|not serve
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: findings-broker
    spec:
      selector:
        app: findings-broker
      ports:
        - name: tcp-5672
          port: 5672
  - apiVersion: extensions/v1beta1
    kind: Deployment
    metadata:
      name: findings-broker
    spec:
      selector:
        matchLabels:
          app: findings-broker
      template:
        metadata:
          labels:
            app: findings-broker
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "broker started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 5672 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5672
              readinessProbe:
                tcpSocket:
                  port: 5672
                periodSeconds: 3
  - apiVersion: v1
    kind: Service
    metadata:
      name: findings-web
    spec:
      selector:
        app: findings-web
      ports:
        - name: tcp-8080
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: findings-web
    spec:
      selector:
        matchLabels:
          app: findings-web
      template:
        metadata:
          labels:
            app: findings-web
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "spawned 2 workers"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3
