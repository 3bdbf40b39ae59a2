url: https://github.com/sentry-kubernetes/charts/issues/379
root_cause: "Nothing is broken: the post-upgrade database Job needs about 18 minutes, longer than Helm's timeout."
must:
  - db-init|\bhook|migrat|\bjob\b
  - (rais|increas|extend|longer|larger|higher|bigger)[^.]*time-? ?out|(longer|more time) than|--timeout|more time|making progress|still (working|progressing|migrating|applying)|\bslow
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: faultlog-store
    spec:
      selector:
        app: faultlog-store
      ports:
        - name: main
          port: 9000
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: faultlog-store
    spec:
      serviceName: faultlog-store
      replicas: 1
      selector:
        matchLabels:
          app: faultlog-store
      template:
        metadata:
          labels:
            app: faultlog-store
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "LOG: ready for connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9000
              readinessProbe:
                tcpSocket:
                  port: 9000
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: faultlog-web
    spec:
      selector:
        app: faultlog-web
      ports:
        - name: main
          port: 9000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: faultlog-web
    spec:
      selector:
        matchLabels:
          app: faultlog-web
      template:
        metadata:
          labels:
            app: faultlog-web
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "web: serving"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9000 -h /tmp/www
              env:
                - name: RELEASE
                  value: 10.1.0
              ports:
                - name: main
                  containerPort: 9000
              readinessProbe:
                tcpSocket:
                  port: 9000
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: faultlog-store
    spec:
      selector:
        app: faultlog-store
      ports:
        - name: main
          port: 9000
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: faultlog-store
    spec:
      serviceName: faultlog-store
      replicas: 1
      selector:
        matchLabels:
          app: faultlog-store
      template:
        metadata:
          labels:
            app: faultlog-store
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "LOG: ready for connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9000
              readinessProbe:
                tcpSocket:
                  port: 9000
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: faultlog-web
    spec:
      selector:
        app: faultlog-web
      ports:
        - name: main
          port: 9000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: faultlog-web
    spec:
      selector:
        matchLabels:
          app: faultlog-web
      template:
        metadata:
          labels:
            app: faultlog-web
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "web: serving"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9000 -h /tmp/www
              env:
                - name: RELEASE
                  value: 11.2.0
              ports:
                - name: main
                  containerPort: 9000
              readinessProbe:
                tcpSocket:
                  port: 9000
                periodSeconds: 2
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: faultlog-db-init
      annotations:
        helm.sh/hook: post-upgrade
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            app: faultlog-db-init
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
            - name: db-init
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 faultlog-store 9000 </dev/null; do sleep 1; done
                  echo "connected to the event store"
                  i=0
                  while [ $i -lt 180 ]; do
                    i=$((i+1))
                    echo "$(date +%T) starting change events_$i"
                    sleep 6
                    echo "$(date +%T) finished change events_$i"
                  done
