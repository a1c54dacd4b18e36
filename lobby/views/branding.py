"""The uploaded logo with its icons, and the manifest that lets a phone keep the site as an app."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from lobby.branding import colours
from lobby.branding.cache import branding_cache
from lobby.models import Branding, LogoFile
from lobby.models.branding import DEFAULT_IMAGES
from lobby.static_files.server import KEEP_FOR_GOOD

MANIFEST_ICONS = [("icon_192", 192, "any"), ("icon_512", 512, "any"), ("maskable", 512, "maskable")]


@require_safe
def logo(request: HttpRequest, digest: str, name: str) -> HttpResponse:
    if name not in DEFAULT_IMAGES:
        raise Http404
    if file := LogoFile.objects.filter(name=name, digest=digest).first():
        headers = {"Cache-Control": KEEP_FOR_GOOD}
        return HttpResponse(bytes(file.png), content_type="image/png", headers=headers)
    # A page or a phone that still knows an earlier logo gets the present one.
    present = Branding.current().images[name]
    if present == request.path:
        raise Http404
    return redirect(present)


@require_safe
@cache_control(max_age=60)
def manifest(request: HttpRequest) -> HttpResponse:
    brand, hall = branding_cache.get(), reverse("hall")
    icons = [
        {"src": brand.images[name], "sizes": f"{side}x{side}", "type": "image/png", "purpose": use}
        for name, side, use in MANIFEST_ICONS
    ]
    content = {
        "id": hall,
        "name": brand.shown_name,
        "short_name": brand.shown_name,
        "description": brand.welcome,
        "start_url": hall,
        "scope": hall,
        "display": "standalone",
        "theme_color": brand.light_bar,
        "background_color": colours.LIGHT.page,
        "icons": icons,
    }
    return JsonResponse(content, content_type="application/manifest+json")


urlpatterns = [
    path("logo/<slug:digest>/<slug:name>.png", logo, name="logo"),
    path("manifest.webmanifest", manifest, name="manifest"),
]
