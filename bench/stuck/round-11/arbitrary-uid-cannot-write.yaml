url: https://github.com/dask/helm-chart/issues/79
root_cause: The platform runs the pods under an arbitrary user id, which cannot write to the images' directories; they have to run as the user the images were built for.
must:
  - permission|denied|(cannot|can't|may not|unable to|not allowed to) (write|create)|not writable|unwritable
  - security ?context|runAs|non-?root|\buid\b|user id|1000580000|(arbitrary|random|different|another) user|\bowne[dr]|ownership|chown|as root|anyuid
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: swarm-scheduler
    spec:
      selector:
        app: swarm-scheduler
      ports:
        - name: main
          port: 8786
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: swarm-scheduler
    spec:
      selector:
        matchLabels:
          app: swarm-scheduler
      template:
        metadata:
          labels:
            app: swarm-scheduler
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: scheduler
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "+ '[' -e /opt/extra/packages.yml ']'"
                  echo "packages.yml is absent"
                  echo "INFO scheduler at tcp://0.0.0.0:8786"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8786 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8786
              readinessProbe:
                tcpSocket:
                  port: 8786
                periodSeconds: 2
              securityContext:
                runAsUser: 1000580000
                runAsGroup: 0
  - apiVersion: v1
    kind: Service
    metadata:
      name: swarm-notebook
    spec:
      selector:
        app: swarm-notebook
      ports:
        - name: main
          port: 8888
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: swarm-notebook
    spec:
      selector:
        matchLabels:
          app: swarm-notebook
      template:
        metadata:
          labels:
            app: swarm-notebook
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: notebook
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "+ '[' -e /opt/extra/packages.yml ']'"
                  echo "packages.yml is absent"
                  echo "+ exec launch.sh notebook"
                  echo "Writing a passwd line for `id -u`"
                  echo 'Files can be updated only when the container has the group "users"'
                  echo "Running: notebook"
                  if ! err=`mkdir -p /home/analyst/.local 2>&1`; then
                    echo 'Traceback (most recent call last):'
                    echo '  File "/opt/env/lib/notebook/paths.py", line 88, in prepare'
                    echo '    os.makedirs(path)'
                    echo "PermissionError: [Errno 13] ${err##*: }: '/home/analyst/.local'"
                    exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8888 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8888
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8888
                periodSeconds: 2
              securityContext:
                runAsUser: 1000580000
                runAsGroup: 0
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: swarm-worker
    spec:
      selector:
        matchLabels:
          app: swarm-worker
      template:
        metadata:
          labels:
            app: swarm-worker
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: worker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "+ '[' -e /opt/extra/packages.yml ']'"
                  echo "packages.yml is absent"
                  echo "+ exec swarm-worker swarm-scheduler:8786"
                  if ! err=`mkdir -p /swarm-scratch 2>&1`; then
                    echo 'Traceback (most recent call last):'
                    echo '  File "/opt/env/lib/swarm/scratch.py", line 88, in prepare'
                    echo '    os.makedirs(path)'
                    echo "PermissionError: [Errno 13] ${err##*: }: '/swarm-scratch'"
                    exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8790 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8790
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8790
                periodSeconds: 2
              securityContext:
                runAsUser: 1000580000
                runAsGroup: 0
