url: https://github.com/goharbor/harbor-helm/issues/483
root_cause: The upgrade changes the heritage label inside the volumeClaimTemplates of a StatefulSet, which are immutable; the old label had to be kept.
must:
  - wharf-database
  - volumeClaimTemplates?|claim template|heritage
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: wharf-database
    spec:
      selector:
        app: wharf-database
      ports:
        - name: tcp-5432
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: wharf-database
    spec:
      serviceName: wharf-database
      volumeClaimTemplates:
        - metadata:
            name: data
            labels:
              app: wharf
              heritage: Tiller
          spec:
            accessModes:
              - ReadWriteOnce
            resources:
              requests:
                storage: 10Mi
      selector:
        matchLabels:
          app: wharf-database
      template:
        metadata:
          labels:
            app: wharf-database
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: database
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "LOG:  the database now accepts connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 5432 -h /tmp/www
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 3
              volumeMounts:
                - name: data
                  mountPath: /data
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: wharf-database
    spec:
      selector:
        app: wharf-database
      ports:
        - name: tcp-5432
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: wharf-database
    spec:
      serviceName: wharf-database
      volumeClaimTemplates:
        - metadata:
            name: data
            labels:
              app: wharf
              heritage: Helm
          spec:
            accessModes:
              - ReadWriteOnce
            resources:
              requests:
                storage: 10Mi
      selector:
        matchLabels:
          app: wharf-database
      template:
        metadata:
          labels:
            app: wharf-database
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: database
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "LOG:  the database now accepts connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 5432 -h /tmp/www
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 3
              volumeMounts:
                - name: data
                  mountPath: /data
