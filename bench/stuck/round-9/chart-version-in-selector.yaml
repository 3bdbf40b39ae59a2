url: https://github.com/helm/charts/pull/17368
root_cause: The StatefulSet's selector holds a chart label with the chart's version, and a selector cannot be changed by an upgrade; the label had to leave the selector.
must:
  - trioledger
  - selector|\bchart\W+label|label\W+chart
  - immutable|cannot (be )?change|forbidden|may not
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: trioledger
    spec:
      clusterIP: None
      selector:
        app: trioledger
      ports:
        - name: main
          port: 3306
          targetPort: 3306
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: trioledger
    spec:
      serviceName: trioledger
      replicas: 1
      selector:
        matchLabels:
          app: trioledger
          chart: trioledger-1.0.1
      template:
        metadata:
          labels:
            app: trioledger
            chart: trioledger-1.0.1
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: database
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[Note] ready for connections, port 3306"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 3306 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3306
              readinessProbe:
                tcpSocket:
                  port: 3306
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: trioledger
    spec:
      clusterIP: None
      selector:
        app: trioledger
      ports:
        - name: main
          port: 3306
          targetPort: 3306
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: trioledger
    spec:
      serviceName: trioledger
      replicas: 1
      selector:
        matchLabels:
          app: trioledger
          chart: trioledger-1.0.2
      template:
        metadata:
          labels:
            app: trioledger
            chart: trioledger-1.0.2
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: database
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[Note] ready for connections, port 3306"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 3306 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3306
              readinessProbe:
                tcpSocket:
                  port: 3306
                periodSeconds: 2
