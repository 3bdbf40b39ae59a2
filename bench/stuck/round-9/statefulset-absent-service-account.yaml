url: https://github.com/kubernetes-retired/dashboard/issues/4205
root_cause: The StatefulSet names a ServiceAccount that does not exist, so no pod is created; the account had to be created or the name corrected.
must:
  - site-runner
  - service ?account
  - not found|missing|does not exist|doesn't exist|no such|absent|not installed
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: site
    spec:
      clusterIP: None
      selector:
        app: site
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: site
    spec:
      serviceName: site
      replicas: 1
      selector:
        matchLabels:
          app: site
      template:
        metadata:
          labels:
            app: site
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: site-runner
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "web server ready"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
