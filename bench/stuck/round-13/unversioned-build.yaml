url: https://github.com/linkerd/linkerd2/issues/2579
root_cause: The manifests came from a build with no version, so every image has the placeholder tag dev-undefined, which cannot be pulled.
must:
  - dev-undefined|\btags?\b
  - pull|image
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: meshline-controller
    spec:
      selector:
        app: meshline-controller
      ports:
        - name: main
          port: 8085
          targetPort: 8085
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: meshline-controller
    spec:
      selector:
        matchLabels:
          app: meshline-controller
      template:
        metadata:
          labels:
            app: meshline-controller
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: meshline-init
              image: registry.meshline.invalid/meshline/proxy-init:dev-undefined
              imagePullPolicy: IfNotPresent
          containers:
            - name: controller
              image: registry.meshline.invalid/meshline/controller:dev-undefined
              imagePullPolicy: IfNotPresent
              readinessProbe:
                httpGet:
                  path: /ready
                  port: 9995
                periodSeconds: 2
            - name: proxy
              image: registry.meshline.invalid/meshline/proxy:dev-undefined
              imagePullPolicy: IfNotPresent
  - apiVersion: v1
    kind: Service
    metadata:
      name: meshline-web
    spec:
      selector:
        app: meshline-web
      ports:
        - name: main
          port: 8084
          targetPort: 8084
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: meshline-web
    spec:
      selector:
        matchLabels:
          app: meshline-web
      template:
        metadata:
          labels:
            app: meshline-web
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: meshline-init
              image: registry.meshline.invalid/meshline/proxy-init:dev-undefined
              imagePullPolicy: IfNotPresent
          containers:
            - name: web
              image: registry.meshline.invalid/meshline/web:dev-undefined
              imagePullPolicy: IfNotPresent
              readinessProbe:
                httpGet:
                  path: /ready
                  port: 9995
                periodSeconds: 2
            - name: proxy
              image: registry.meshline.invalid/meshline/proxy:dev-undefined
              imagePullPolicy: IfNotPresent
