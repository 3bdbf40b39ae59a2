url: https://github.com/kedacore/keda/issues/5057
root_cause: An image override gave the webhook and metrics containers the wrong image, which lacks the programs they start.
must:
  - (wrong|incorrect|different|right|correct|same) image|image[^.]*(lacks|(not|n't) (contain|have|include|ship)|has no|wrong|overrid)|((not|n't) (exist |present |found )?|missing |absent )(in|from) (the |its |that |this |their )?(\S+ )?image|(check|fix|verify)[^.]*\bimage
objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: tidescale-operator
    spec:
      selector:
        matchLabels:
          app: tidescale-operator
      template:
        metadata:
          labels:
            app: tidescale-operator
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: operator
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "operator: manager started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8081 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8081
              readinessProbe:
                tcpSocket:
                  port: 8081
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: tidescale-admission
    spec:
      selector:
        app: tidescale-admission
      ports:
        - name: main
          port: 9443
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: tidescale-admission
    spec:
      selector:
        matchLabels:
          app: tidescale-admission
      template:
        metadata:
          labels:
            app: tidescale-admission
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: admission
              image: busybox:stable
              command:
                - /tidescale-admission
              ports:
                - name: main
                  containerPort: 9443
              readinessProbe:
                tcpSocket:
                  port: 9443
                periodSeconds: 2
              args:
                - --log-level=info
                - --cert-dir=/certs
  - apiVersion: v1
    kind: Service
    metadata:
      name: tidescale-metrics
    spec:
      selector:
        app: tidescale-metrics
      ports:
        - name: main
          port: 6443
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: tidescale-metrics
    spec:
      selector:
        matchLabels:
          app: tidescale-metrics
      template:
        metadata:
          labels:
            app: tidescale-metrics
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: metrics
              image: busybox:stable
              command:
                - /tidescale-adapter
              ports:
                - name: main
                  containerPort: 6443
              readinessProbe:
                tcpSocket:
                  port: 6443
                periodSeconds: 2
              args:
                - --secure-port=6443
