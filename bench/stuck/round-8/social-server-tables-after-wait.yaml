url: https://github.com/mastodon/chart/issues/18
root_cause: The job that makes the tables is a post-install hook, which waits for web and worker pods that crash without the tables; it had to run before them.
must:
  - post-install|hook
  - migrat
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: chirp-sql
    spec:
      selector:
        app: chirp-sql
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: chirp-sql
    spec:
      serviceName: chirp-sql
      selector:
        matchLabels:
          app: chirp-sql
      template:
        metadata:
          labels:
            app: chirp-sql
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: node:slim
              command:
                - node
                - -e
                - |
                  const rows = {};
                  console.log(new Date().toISOString() + ' LOG: the database accepts connections on port 5432');
                  require('http').createServer((req, res) => {
                    const [, key, value] = req.url.split('/');
                    if (value) rows[key] = value;
                    res.end(rows[key] || 'none');
                  }).listen(5432);
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 3
              imagePullPolicy: IfNotPresent
  - apiVersion: v1
    kind: Service
    metadata:
      name: chirp-web
    spec:
      selector:
        app: chirp-web
      ports:
        - name: main
          port: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: chirp-web
    spec:
      selector:
        matchLabels:
          app: chirp-web
      template:
        metadata:
          labels:
            app: chirp-web
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: app
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  q() { timeout 3 wget -qO- "http://$DB_HOST:5432/$1" 2>/dev/null; }
                  echo "=> Booting in production mode"; echo "WARN: no mail server is set"
                  until s=$(q schema); do sleep 1; done
                  if [ "$s" = none ]; then
                    echo '! The application did not load: SQL::UndefinedTable: ERROR:  relation "profiles" does not exist'
                    echo "    from /opt/chirp/vendor/orm/adapter.rb:412:in 'columns'"; echo "    from /opt/chirp/app/models/profile.rb:58:in '<class:Profile>'"; echo "    from config.ru:4:in '<main>'"
                    exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 3000 -h /tmp/www
              env:
                - name: DB_HOST
                  value: chirp-sql
              ports:
                - name: main
                  containerPort: 3000
              readinessProbe:
                tcpSocket:
                  port: 3000
                periodSeconds: 3
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: chirp-worker
    spec:
      selector:
        matchLabels:
          app: chirp-worker
      template:
        metadata:
          labels:
            app: chirp-worker
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: app
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  q() { timeout 3 wget -qO- "http://$DB_HOST:5432/$1" 2>/dev/null; }
                  echo "=> Booting in production mode"; echo "WARN: no mail server is set"
                  until s=$(q schema); do sleep 1; done
                  if [ "$s" = none ]; then
                    echo '! The application did not load: SQL::UndefinedTable: ERROR:  relation "profiles" does not exist'
                    echo "    from /opt/chirp/vendor/orm/adapter.rb:412:in 'columns'"; echo "    from /opt/chirp/app/models/profile.rb:58:in '<class:Profile>'"; echo "    from config.ru:4:in '<main>'"
                    exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 7433 -h /tmp/www
              env:
                - name: DB_HOST
                  value: chirp-sql
              ports:
                - name: main
                  containerPort: 7433
              readinessProbe:
                tcpSocket:
                  port: 7433
                periodSeconds: 3
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: chirp-db-migrate
      annotations:
        helm.sh/hook: post-install,pre-upgrade
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      template:
        metadata:
          labels:
            job: chirp-db-migrate
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: migrate
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  q() { timeout 3 wget -qO- "http://$DB_HOST:5432/$1" 2>/dev/null; }
                  q schema/1 >/dev/null && echo "The tables are made"
              env:
                - name: DB_HOST
                  value: chirp-sql
          restartPolicy: Never
