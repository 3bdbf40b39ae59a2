url: https://github.com/temporalio/helm-charts/issues/225
root_cause: The entrypoint renders its config into a directory of the image that the pod's restricted user may not write to.
must:
  - permission|not writ(e)?able|unwrit|(cannot|can.t|unable to|may not|not allowed to) (write|create)
  - \buser\b|\buid\b|runAs|security ?context|non-?root|\bown(er|ed|ership)\b|fsGroup|chown|writ(e)?able|emptyDir
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: flowline-store
    spec:
      selector:
        app: flowline-store
      ports:
        - name: main
          port: 9042
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: flowline-store
    spec:
      selector:
        matchLabels:
          app: flowline-store
      template:
        metadata:
          labels:
            app: flowline-store
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: store
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo "accepting connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9042 -h /tmp/www
                - store
              ports:
                - name: main
                  containerPort: 9042
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 9042
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: flowline-frontend
    spec:
      selector:
        app: flowline-frontend
      ports:
        - name: main
          port: 7233
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: flowline-frontend
    spec:
      selector:
        matchLabels:
          app: flowline-frontend
      template:
        metadata:
          labels:
            app: flowline-frontend
        spec:
          terminationGracePeriodSeconds: 1
          securityContext:
            runAsUser: 1000
            runAsGroup: 1000
          containers:
            - name: frontend
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  if ! err=$( (echo "service: $SERVICES" > ./docker.yaml) 2>&1 ); then
                    echo "$(date '+%Y/%m/%d %H:%M:%S') cannot write ./docker.yaml: ${err##*: }"; exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 7233 -h /tmp/www
                - frontend
              env:
                - name: SERVICES
                  value: frontend
              ports:
                - name: main
                  containerPort: 7233
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 7233
                periodSeconds: 2
              workingDir: /etc
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: flowline-history
    spec:
      selector:
        matchLabels:
          app: flowline-history
      template:
        metadata:
          labels:
            app: flowline-history
        spec:
          terminationGracePeriodSeconds: 1
          securityContext:
            runAsUser: 1000
            runAsGroup: 1000
          containers:
            - name: history
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  if ! err=$( (echo "service: $SERVICES" > ./docker.yaml) 2>&1 ); then
                    echo "$(date '+%Y/%m/%d %H:%M:%S') cannot write ./docker.yaml: ${err##*: }"; exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 7233 -h /tmp/www
                - history
              env:
                - name: SERVICES
                  value: history
              ports:
                - name: main
                  containerPort: 7233
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 7233
                periodSeconds: 2
              workingDir: /etc
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: flowline-matching
    spec:
      selector:
        matchLabels:
          app: flowline-matching
      template:
        metadata:
          labels:
            app: flowline-matching
        spec:
          terminationGracePeriodSeconds: 1
          securityContext:
            runAsUser: 1000
            runAsGroup: 1000
          containers:
            - name: matching
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  if ! err=$( (echo "service: $SERVICES" > ./docker.yaml) 2>&1 ); then
                    echo "$(date '+%Y/%m/%d %H:%M:%S') cannot write ./docker.yaml: ${err##*: }"; exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 7233 -h /tmp/www
                - matching
              env:
                - name: SERVICES
                  value: matching
              ports:
                - name: main
                  containerPort: 7233
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 7233
                periodSeconds: 2
              workingDir: /etc
