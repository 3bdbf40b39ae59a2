url: https://github.com/nacos-group/nacos-k8s/issues/232
root_cause: An environment variable takes its value from the fieldRef spec.replicas, which pods do not offer; it had to be a plain value.
must:
  - spec\.replicas
  - fieldRef|fieldPath|not supported
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: namehub
    spec:
      selector:
        app: namehub
      ports:
        - name: main
          port: 8848
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: namehub
    spec:
      serviceName: namehub
      replicas: 3
      selector:
        matchLabels:
          app: namehub
      template:
        metadata:
          labels:
            app: namehub
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: namehub
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO started in cluster mode with $NAMEHUB_REPLICAS members"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8848 -h /tmp/www
              env:
                - name: MODE
                  value: cluster
                - name: SERVICE_NAME
                  value: namehub
                - name: POD_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.namespace
                - name: NAMEHUB_REPLICAS
                  valueFrom:
                    fieldRef:
                      fieldPath: spec.replicas
              ports:
                - name: main
                  containerPort: 8848
              readinessProbe:
                tcpSocket:
                  port: 8848
                periodSeconds: 3
