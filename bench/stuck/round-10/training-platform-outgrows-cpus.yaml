url: https://github.com/intel/nauta/issues/20
root_cause: The node had fewer CPUs than the platform requests; the install finished once it had more.
must:
  - cpu
  - insufficient|request|allocatable|not enough
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: lathe-dashboard
    spec:
      selector:
        app: lathe-dashboard
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: lathe-dashboard
    spec:
      selector:
        matchLabels:
          app: lathe-dashboard
      template:
        metadata:
          labels:
            app: lathe-dashboard
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: dashboard
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "dashboard is serving on :8080"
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
      name: lathe-registry
    spec:
      selector:
        app: lathe-registry
      ports:
        - name: main
          port: 5000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: lathe-registry
    spec:
      selector:
        matchLabels:
          app: lathe-registry
      template:
        metadata:
          labels:
            app: lathe-registry
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: registry
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "registry is listening on :5000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 5000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5000
              readinessProbe:
                tcpSocket:
                  port: 5000
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: lathe-search
    spec:
      selector:
        app: lathe-search
      ports:
        - name: main
          port: 9200
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: lathe-search
    spec:
      selector:
        matchLabels:
          app: lathe-search
      template:
        metadata:
          labels:
            app: lathe-search
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: search
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "search node has started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9200 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9200
              resources:
                requests:
                  cpu: '128'
              readinessProbe:
                tcpSocket:
                  port: 9200
                periodSeconds: 2
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: lathe-experiments
    spec:
      selector:
        matchLabels:
          app: lathe-experiments
      template:
        metadata:
          labels:
            app: lathe-experiments
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: wait-for-search
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 lathe-search 9200 </dev/null; do echo "lathe-search does not answer yet"; sleep 1; done
          containers:
            - name: api
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "experiment API is up"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8000
              readinessProbe:
                tcpSocket:
                  port: 8000
                periodSeconds: 2
