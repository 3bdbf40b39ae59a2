url: https://github.com/k8ssandra/k8ssandra/issues/383
root_cause: The chart's default storage class is not one that this cluster has; the class has to be set to the cluster's own.
must:
  - storage ?class
  - general-purpose|not found|n[o']t (be )?found|n[o']t exist|non-?existent|missing|absent|no such|lacks?|never (created|rendered)|n[o']t (been )?(create|render|define|present|there|in )|\bno storage ?class|nothing creates|unknown
objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ringstore-operator
    spec:
      selector:
        matchLabels:
          app: ringstore-operator
      template:
        metadata:
          labels:
            app: ringstore-operator
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: operator
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO controller started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8081 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8081
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8081
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: ringstore
    spec:
      selector:
        app: ringstore
      ports:
        - name: main
          port: 9042
      clusterIP: None
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: ringstore
    spec:
      serviceName: ringstore
      selector:
        matchLabels:
          app: ringstore
      template:
        metadata:
          labels:
            app: ringstore
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: ringstore
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9042 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9042
              readinessProbe:
                tcpSocket:
                  port: 9042
                periodSeconds: 2
              volumeMounts:
                - name: server-data
                  mountPath: /var/lib/ringstore
      volumeClaimTemplates:
        - metadata:
            name: server-data
          spec:
            accessModes:
              - ReadWriteOnce
            storageClassName: general-purpose
            resources:
              requests:
                storage: 10Mi
