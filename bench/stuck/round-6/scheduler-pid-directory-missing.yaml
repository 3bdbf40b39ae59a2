url: https://github.com/DefectDojo/django-DefectDojo/pull/5421
root_cause: The scheduler writes its pid file into a directory that the image lacks; an emptyDir had to be mounted there, as the web pod has.
must:
  - /run/bugledger
  - not found|missing|does not exist|doesn't exist|no such|absent|not (been )?(installed|created|served)|emptyDir|mount
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: bugledger-web
    spec:
      selector:
        app: bugledger-web
      ports:
        - name: tcp-8080
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: bugledger-web
    spec:
      selector:
        matchLabels:
          app: bugledger-web
      template:
        metadata:
          labels:
            app: bugledger-web
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: run
              emptyDir: {}
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo 1 > /run/bugledger/web.pid; echo "spawned 2 workers"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              readinessProbe:
                httpGet:
                  path: /
                  port: 8080
                periodSeconds: 3
              volumeMounts:
                - name: run
                  mountPath: /run/bugledger
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: bugledger-beat
    spec:
      selector:
        matchLabels:
          app: bugledger-beat
      template:
        metadata:
          labels:
            app: bugledger-beat
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: beat
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "The database is reachable"
                  echo "RuntimeWarning: the time zone is not set; using UTC"
                  if ! touch /run/bugledger/beat.pid 2>/dev/null; then
                    echo "Traceback (most recent call last):"
                    echo '  File "/usr/lib/python3/site-packages/ticker/pidfile.py", line 141, in acquire'
                    echo "    fd = os.open(self.path, FLAGS)"
                    echo "FileNotFoundError: [Errno 2] No such file or directory: '/run/bugledger/beat.pid'"
                    exit 1
                  fi
                  while true; do sleep 5; done
              readinessProbe:
                exec:
                  command:
                    - test
                    - -f
                    - /run/bugledger/beat.pid
                periodSeconds: 3
                timeoutSeconds: 3
