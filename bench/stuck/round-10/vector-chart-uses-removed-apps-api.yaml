url: https://github.com/weaviate/weaviate-helm/issues/13
root_cause: The chart writes its workloads in beta API versions that Kubernetes has removed; they had to become apps/v1.
must:
  - apps/v1beta[12]
  - apps/v1\b|removed|no longer
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: quiver
    spec:
      selector:
        app: quiver
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1beta1
    kind: Deployment
    metadata:
      name: quiver
    spec:
      selector:
        matchLabels:
          app: quiver
      template:
        metadata:
          labels:
            app: quiver
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: quiver
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "serving on :8080"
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
      name: quiver-index
    spec:
      selector:
        app: quiver-index
      ports:
        - name: main
          port: 9200
  - apiVersion: apps/v1beta1
    kind: StatefulSet
    metadata:
      name: quiver-index
    spec:
      serviceName: quiver-index
      selector:
        matchLabels:
          app: quiver-index
      template:
        metadata:
          labels:
            app: quiver-index
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: index
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "index has started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9200 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9200
              readinessProbe:
                tcpSocket:
                  port: 9200
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: quiver-kv
    spec:
      selector:
        app: quiver-kv
      ports:
        - name: main
          port: 2379
  - apiVersion: apps/v1beta2
    kind: StatefulSet
    metadata:
      name: quiver-kv
    spec:
      serviceName: quiver-kv
      selector:
        matchLabels:
          app: quiver-kv
      template:
        metadata:
          labels:
            app: quiver-kv
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: kv
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "ready for clients"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 2379 -h /tmp/www
              ports:
                - name: main
                  containerPort: 2379
              readinessProbe:
                tcpSocket:
                  port: 2379
                periodSeconds: 2
