url: https://github.com/vmware-tanzu/kubeapps/pull/1771
root_cause: An object that the earlier revision created as a post-install hook is now an ordinary part of the chart, and collides with the unowned copy left in the cluster; the hook annotation had to be restored.
must:
  - appshelf-repo-stable
  - hook|already exists|ownership|not owned|adopt
first:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: appshelf-repo-stable
      annotations:
        helm.sh/hook: post-install
    data:
      url: https://charts.example.com/stable
  - apiVersion: v1
    kind: Service
    metadata:
      name: appshelf
    spec:
      selector:
        app: appshelf
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: appshelf
    spec:
      selector:
        matchLabels:
          app: appshelf
      template:
        metadata:
          labels:
            app: appshelf
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: dashboard
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "appshelf $APP_VERSION is serving"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: APP_VERSION
                  value: 1.10.0
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: appshelf-repo-stable
    data:
      url: https://charts.example.com/stable
  - apiVersion: v1
    kind: Service
    metadata:
      name: appshelf
    spec:
      selector:
        app: appshelf
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: appshelf
    spec:
      selector:
        matchLabels:
          app: appshelf
      template:
        metadata:
          labels:
            app: appshelf
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: dashboard
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "appshelf $APP_VERSION is serving"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: APP_VERSION
                  value: 1.10.1
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
