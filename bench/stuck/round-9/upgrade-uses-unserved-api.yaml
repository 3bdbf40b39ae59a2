url: https://github.com/helm/charts/issues/2360
root_cause: The new chart version holds a custom resource of an API that the cluster does not serve yet; its CRD had to be there before the upgrade.
must:
  - QuorumCluster|quorum\.\S*example\.com
  - CRD|CustomResourceDefinition|custom resource definition|not served|does not serve
first:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: quorum-operator
    spec:
      selector:
        matchLabels:
          app: quorum-operator
      template:
        metadata:
          labels:
            app: quorum-operator
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: operator
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=\"operator $OPERATOR_VERSION starts\""
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: OPERATOR_VERSION
                  value: 0.4.3
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: quorum-operator
    spec:
      selector:
        matchLabels:
          app: quorum-operator
      template:
        metadata:
          labels:
            app: quorum-operator
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: operator
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=\"operator $OPERATOR_VERSION starts\""
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: OPERATOR_VERSION
                  value: 0.5.0
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
  - apiVersion: quorum.@NS@.example.com/v1beta2
    kind: QuorumCluster
    metadata:
      name: main
    spec:
      size: 3
